class Kept {
    #storage;
    #key;
    #unstored;
    constructor(storage, key) {
        this.#storage = storage;
        this.#key = `superserver.${key}`;
    }
    get value() {
        try {
            return this.#unstored ?? this.#storage().getItem(this.#key) ?? "";
        }
        catch {
            return "";
        }
    }
    set value(text) {
        try {
            this.#storage().setItem(this.#key, text);
            this.#unstored = undefined;
        }
        catch {
            this.#unstored = text;
        }
    }
}
export const browserGuest = new Kept(() => localStorage, "guest");
export const tab = {
    token: new Kept(() => sessionStorage, "token"),
    name: new Kept(() => sessionStorage, "name"),
    guest: new Kept(() => sessionStorage, "guest"),
};
export function keepLogin({ token = "", name = "", guest = "" }) {
    [tab.token.value, tab.name.value, tab.guest.value] = [token, name, guest];
}
export function forget(guest) {
    keepLogin({});
    if (guest === browserGuest.value) {
        browserGuest.value = "";
    }
}

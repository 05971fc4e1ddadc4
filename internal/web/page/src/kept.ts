/** A text that the browser keeps. If it forbids that, the text lasts until the page is left. */
class Kept {
  readonly #storage: () => Storage;
  readonly #key: string;
  #unstored: string | undefined;

  constructor(storage: () => Storage, key: string) {
    this.#storage = storage;
    this.#key = `superserver.${key}`;
  }

  get value(): string {
    try {
      return this.#unstored ?? this.#storage().getItem(this.#key) ?? "";
    } catch {
      return "";
    }
  }

  set value(text: string) {
    try {
      this.#storage().setItem(this.#key, text);
      this.#unstored = undefined;
    } catch {
      this.#unstored = text;
    }
  }
}

/** The secret of this browser's one guest. */
export const browserGuest = new Kept(() => localStorage, "guest");

/** A login is kept for one tab, so that a second tab can be a second player. It has a secret if it is a guest's. */
export const tab = {
  token: new Kept(() => sessionStorage, "token"),
  name: new Kept(() => sessionStorage, "name"),
  guest: new Kept(() => sessionStorage, "guest"),
};

export function keepLogin({ token = "", name = "", guest = "" }: { token?: string; name?: string; guest?: string | undefined }): void {
  [tab.token.value, tab.name.value, tab.guest.value] = [token, name, guest];
}

/** Forgets a login that the server has revoked, and its secret if it had one. */
export function forget(guest: string | undefined): void {
  keepLogin({});
  if (guest === browserGuest.value) {
    browserGuest.value = "";
  }
}

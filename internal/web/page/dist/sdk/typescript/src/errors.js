export class ClientError extends Error {
    kind;
    constructor(kind, message) {
        super(message);
        this.name = "ClientError";
        this.kind = kind;
    }
}
const messages = {
    wrong_password: "wrong name or password: check both, or register first",
    bad_token: "the saved login is no longer valid: log in with the password",
    name_taken: "that name is taken: choose another, or check the password if it is yours",
    bad_name: "that name is not allowed",
    bad_password: "that password is not allowed",
    registration_closed: "this server takes no new accounts: ask its operator for one, or check the name and password",
    banned: "this account is banned: ask the server's operator",
    full: "the server is full: try again later",
    busy: "the server is busy, or has seen too many attempts: try again shortly",
    wrong_protocol: "the server speaks another protocol: check its address and port, or update the game",
    untrusted: "the server's certificate is not trusted",
    unreachable: "cannot reach the server: check its address, and that it is running",
    no_guests: "this server takes no new guests: register with a name and a password",
    no_character: "the account has no character of that name",
    too_many_characters: "the account has as many characters as the server allows",
    last_character: "an account's last character cannot be deleted",
    in_world: "that character is in the world: log it off first",
    needs_password: "a saved login is not enough for that: give the password",
    bad_request: "the server refused the request",
    not_in_world: "the player is not in the world just now: wait for the next welcome",
    backed_up: "too many events await the server: wait for verdicts",
};
export function failure(kind, detail = "") {
    return new ClientError(kind, explained(messages[kind], detail));
}
const endings = new Map([
    ["logoff", "the player logged off"],
    ["replaced", "the account logged in elsewhere"],
    ["kicked", "the player was kicked"],
    ["banned", messages.banned],
    ["bad_token", messages.bad_token],
    ["protocol_error", messages.wrong_protocol],
]);
export function closedError({ reason, detail }) {
    return new ClientError("closed", explained(`the client is closed: ${endings.get(reason) ?? reason}`, detail));
}
function explained(message, detail) {
    return detail ? `${message} (${oneLine(detail)})` : message;
}
export function oneLine(text) {
    return text.slice(0, 300).replace(/[\p{C}\p{Zl}\p{Zp}]/gu, " ");
}
export function messageOf(error) {
    return error instanceof Error ? error.message : String(error);
}

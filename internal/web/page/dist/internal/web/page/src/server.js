const { registration, guests, maxCharacters } = document.body.dataset;
export const offer = { registration: registration === "true", guests: guests === "true", severalCharacters: Number(maxCharacters) > 1 };
export function configOf(who) {
    return { ...who, server: new URL(".", location.href).href, timeout: 15_000, adaptivePlayout: true };
}

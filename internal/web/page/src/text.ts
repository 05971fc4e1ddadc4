/** Control characters other than a new line, and those that reverse the text after them. */
const unprintable = /(?!\n)[\p{Cc}\p{Zl}\p{Zp}\u202a-\u202e\u2066-\u2069]/gu;

export function printable(text: string): string {
  return text.replace(unprintable, " ");
}

/** Makes untrusted text fit one line of at most so many characters. */
export function brief(text: string, most: number): string {
  const characters = Array.from(printable(text).replaceAll("\n", " "));
  return characters.slice(0, most).join("") + (characters.length > most ? "…" : "");
}

/** Drops the serial number from an instance's id, which tells a player nothing. */
export function zoneTitle(zone: string): string {
  return zone.replace(/#.*/, "");
}

/** Turns an error into a sentence. */
export function explain(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  return `${message.charAt(0).toUpperCase()}${message.slice(1)}.`;
}

/** Gives a name a number that is the same in every browser, to pick its look or colour. */
export function hash(name: string): number {
  let sum = 0;
  for (let i = 0; i < name.length; i++) {
    sum = (sum * 31 + name.charCodeAt(i)) % 65521;
  }
  return sum;
}

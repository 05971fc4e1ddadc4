import { element, make, part, write } from "./dom.js";
import { explain } from "./text.js";

/** A change to the account that the player must fill in or confirm. */
export interface Request {
  readonly title: string;
  readonly text: string;
  /** Each field's label, and what a password manager may put in it. */
  readonly fields: readonly (readonly [label: string, autocomplete: "off" | "current-password" | "new-password"])[];
  readonly confirm: string;
  /** Makes the change, given what is in the fields. */
  readonly act: (values: string[]) => Promise<void>;
}

/** Shows a request until it succeeds or the player cancels it, and says which. A failure keeps what was typed. */
export function request({ title, text, fields, confirm, act }: Request): Promise<boolean> {
  const dialog = element("request", HTMLDialogElement);
  const inputs = fields.map(([, autocomplete]) =>
    Object.assign(make("input"), { type: autocomplete === "off" ? "text" : "password", autocomplete, autocapitalize: "none", spellcheck: false, required: true }),
  );
  part("request-fields").replaceChildren(...inputs.map((input, i) => make("label", fields[i]?.[0] ?? "", input)));
  write("request-title", title);
  write("request-text", text);
  write("request-message", "");
  write("request-confirm", confirm);

  return new Promise((resolve) => {
    const shown = new AbortController();
    const { signal } = shown;
    const end = (done: boolean): void => {
      shown.abort();
      dialog.close();
      part("request-fields").replaceChildren();
      resolve(done);
    };
    // A change that is under way cannot be called back, so its outcome must be seen.
    const cancel = (event: Event): void => {
      event.preventDefault();
      if (dialog.ariaBusy !== "true") {
        end(false);
      }
    };
    const submit = async (): Promise<void> => {
      dialog.ariaBusy = "true";
      write("request-message", "");
      try {
        await act(inputs.map(({ value }) => value));
        end(true);
      } catch (error) {
        write("request-message", explain(error));
        if (!dialog.open) {
          dialog.showModal(); // a browser obeys a second Esc regardless
        }
      } finally {
        dialog.ariaBusy = "false";
      }
    };
    dialog.addEventListener("cancel", cancel, { signal });
    part("request-cancel").addEventListener("click", cancel, { signal });
    part("request-form").addEventListener("submit", (event) => {
      event.preventDefault();
      if (dialog.ariaBusy !== "true") {
        void submit();
      }
    }, { signal });
    dialog.showModal();
  });
}

import { element, make, part, write } from "./dom.js";
import { explain } from "./text.js";
export function request({ title, text, fields, confirm, act }) {
    const dialog = element("request", HTMLDialogElement);
    const inputs = fields.map(([, autocomplete]) => Object.assign(make("input"), { type: autocomplete === "off" ? "text" : "password", autocomplete, autocapitalize: "none", spellcheck: false, required: true }));
    part("request-fields").replaceChildren(...inputs.map((input, i) => make("label", fields[i]?.[0] ?? "", input)));
    write("request-title", title);
    write("request-text", text);
    write("request-message", "");
    write("request-confirm", confirm);
    return new Promise((resolve) => {
        const shown = new AbortController();
        const { signal } = shown;
        const end = (done) => {
            shown.abort();
            dialog.close();
            part("request-fields").replaceChildren();
            resolve(done);
        };
        const cancel = (event) => {
            event.preventDefault();
            if (dialog.ariaBusy !== "true") {
                end(false);
            }
        };
        const submit = async () => {
            dialog.ariaBusy = "true";
            write("request-message", "");
            try {
                await act(inputs.map(({ value }) => value));
                end(true);
            }
            catch (error) {
                write("request-message", explain(error));
                if (!dialog.open) {
                    dialog.showModal();
                }
            }
            finally {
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

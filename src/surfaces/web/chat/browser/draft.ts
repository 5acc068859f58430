import { one } from "../../browser/dom.ts";

export interface Draft {
  keep(): void;
  forget(): void;
}

/** Restores her unsent words and their template, and keeps them as she types. Another library may be served here next. */
export function startDraft(form: HTMLFormElement): Draft {
  const box = one<HTMLTextAreaElement>("textarea", form);
  const choice = (): HTMLSelectElement | null => form.querySelector("select[name=template]");
  const key = (part: string): string =>
    `${part} ${form.dataset.library} ${new FormData(form).get("conversation") ?? "new"}`;

  function store(text: string): void {
    const template = text && choice()?.value;
    withStorage((storage) => {
      for (const [part, value] of Object.entries({ draft: text, template }))
        if (value) storage.setItem(key(part), value);
        else storage.removeItem(key(part));
    });
  }

  withStorage((storage) => {
    box.value ||= storage.getItem(key("draft")) ?? "";
    const template = storage.getItem(key("template"));
    for (const option of choice()?.options ?? []) if (option.value === template) option.selected = true;
  });
  form.addEventListener("input", () => store(box.value));
  return { keep: () => store(box.value), forget: () => store("") };
}

/** A browser may refuse to store anything. Her words are then in the box alone, and she can still send them. */
export function withStorage(use: (storage: Storage) => void): void {
  try {
    use(localStorage);
  } catch (error) {
    if (!(error instanceof DOMException)) throw error;
  }
}

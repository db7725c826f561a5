// A field whose text belongs to the server, except while the person is changing it.
import {notify, WITHDRAWN} from '../common/dom.js';

/** Sends a value. It resolves to undefined where that was refused. @typedef {(value: any) => unknown} Commit */

/** Whether an element holds text that was typed and not sent yet. @param {Element | null} element */
export const hasDraft = (element) => Boolean(element?.hasAttribute('data-draft'));

/**
 * Commits on Enter or on leaving, and gives up on Escape. After a refusal a line goes back to what
 * it was, while several lines stay to be mended.
 * @template {HTMLInputElement | HTMLTextAreaElement} Field
 * @param {Field} element @param {(text: string) => unknown} commit
 */
export function textField(element, commit) {
  const isLong = element instanceof HTMLTextAreaElement;
  let [latest, before, sending] = ['', '', 0];

  function refresh() {
    if (hasDraft(element) || sending) return;
    before = latest;
    if (element.value === latest && !element.validity.badInput) return;
    const {selectionStart: start, selectionEnd: end, value} = element;
    element.value = latest;
    if (start === null || element !== document.activeElement) return;
    element.setSelectionRange(start, end === value.length && !start ? latest.length : end);
  }

  /** @param {boolean} isDraft */
  function setDraft(isDraft, isRefused = false) {
    element.toggleAttribute('data-draft', isDraft);
    element.ariaInvalid = isRefused ? 'true' : null;
  }

  async function send() {
    if (!hasDraft(element)) return;
    const text = (before = element.value);
    setDraft(false);
    sending++;
    const isRefused = (await commit(text)) === undefined;
    sending--;
    if (!isRefused) latest = text;
    else if (isLong) setDraft(true, true);
    refresh();
  }

  element.spellcheck = false;
  element.addEventListener('input', () =>
    setDraft(element.value !== before || element.validity.badInput),
  );
  // Turning to another window is not leaving the field.
  element.addEventListener(
    'change',
    () => (document.hasFocus() || element.type === 'color') && send(),
  );
  element.addEventListener('blur', () => {
    if (element !== document.activeElement) send();
    refresh();
  });
  element.addEventListener(WITHDRAWN, () => {
    if (hasDraft(element))
      notify(`What you were typing in is gone. You had: ${element.value.slice(0, 200)}`, 'warning');
    setDraft(false);
  });
  element.onkeydown = (event) => {
    if (event.key === 'Enter' && !isLong && !event.isComposing) send();
    // The browser's undo of a line would go on into text that has been sent.
    const undoes =
      event.key === 'z' && (event.ctrlKey || event.metaKey) && hasDraft(element) && !isLong;
    if (event.key !== 'Escape' && !undoes) return;
    event.preventDefault();
    event.stopPropagation();
    setDraft(false);
    refresh();
  };
  return {
    element,
    /** @param {unknown} value */
    show(value) {
      latest = String(value ?? '');
      refresh();
    },
  };
}

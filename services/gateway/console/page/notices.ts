import { type Child, element } from './dom.js';

export function failureNotice(error: unknown): HTMLElement {
  return element('p', { class: 'failure', role: 'alert' }, error instanceof Error ? error.message : String(error));
}

export function emptyNotice(...text: Child[]): HTMLElement {
  return element('p', { class: 'empty' }, ...text);
}

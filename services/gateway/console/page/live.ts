import { element, updateChildren } from './dom.js';
import { failureNotice } from './notices.js';

const POLL_MS = 2000;

/** A part of the page that is drawn again and again. If that fails, the last picture stays, dimmed, under the reason. */
export function live(signal: AbortSignal, draw: () => Promise<Node[]>): HTMLElement {
  const notice = element('div');
  const picture = element('div', { class: 'live' });

  async function refresh(): Promise<void> {
    try {
      updateChildren(picture, await draw());
      updateChildren(notice, []);
    } catch (error) {
      updateChildren(notice, [failureNotice(error)]);
    }
    picture.classList.toggle('stale', notice.hasChildNodes());
  }

  async function poll(): Promise<void> {
    while (!signal.aborted) {
      if (!document.hidden) await refresh();
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    }
  }

  void poll();
  return element('div', {}, notice, picture);
}

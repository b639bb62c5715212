import { element } from '../page/dom.js';
import { emptyNotice, failureNotice } from '../page/notices.js';
import { linkTo, type View } from '../page/place.js';
import { replyTo } from './reply.js';
import { requestAt } from './script.js';

/** Kept for the tab alone, since a request may hold a password. */
const DRAFT_KEY = 'pleiad.requests';
const EXAMPLES = `# Ctrl or ⌘ + Enter sends the request under the cursor.
GET /_cluster/health

GET /_cat/indices?v

GET /_search
{
  "query": { "match_all": {} },
  "size": 3
}`;

export const requestsView: View = {
  name: 'requests',
  title: 'Requests',
  open(params, signal) {
    const editor = createEditor(params.get('text'));
    const button = element('button', { title: 'Ctrl or ⌘ + Enter' }, 'Send');
    const reply = element('section', { class: 'panel reply' }, emptyNotice('The reply will show here.'));

    async function sendCurrent(): Promise<void> {
      button.disabled = true;
      try {
        const request = requestAt(editor.value, editor.selectionStart);
        if (request === undefined)
          throw new Error('Start a request with a method and a path, such as GET /_cluster/health');
        reply.replaceChildren(...(await replyTo(request, signal)));
      } catch (error) {
        reply.replaceChildren(failureNotice(error));
      }
      button.disabled = false;
    }

    button.addEventListener('click', () => void sendCurrent());
    editor.addEventListener('keydown', (event) => {
      if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      button.click();
    });
    const heading = element('div', { class: 'heading' }, currentRequest(editor), button);
    return element('div', { class: 'requests' }, element('section', { class: 'panel' }, heading, editor), reply);
  },
};

/** Says which request would be sent. */
function currentRequest(editor: HTMLTextAreaElement): HTMLElement {
  const label = element('small');
  const update = (): void => {
    const request = requestAt(editor.value, editor.selectionStart);
    label.textContent = request ? `${request.method} ${request.path}` : '';
  };
  for (const event of ['input', 'keyup', 'click']) editor.addEventListener(event, update);
  update();
  return label;
}

/** A link's request goes above the draft, and is never sent until the user does so. */
function createEditor(linked: string | null): HTMLTextAreaElement {
  const editor = element('textarea', { 'aria-label': 'Requests', spellcheck: 'false', wrap: 'off', autofocus: '' });
  const save = (): void => sessionStorage.setItem(DRAFT_KEY, editor.value);
  const draft = sessionStorage.getItem(DRAFT_KEY) ?? EXAMPLES;
  editor.value = linked === null ? draft : `${linked}\n\n${draft}`;
  editor.setSelectionRange(0, 0);
  editor.addEventListener('input', save);
  save();
  // Or each reload would add the request again.
  history.replaceState(null, '', linkTo('requests'));
  return editor;
}

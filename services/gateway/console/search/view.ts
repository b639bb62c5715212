import { element } from '../page/dom.js';
import { emptyNotice, failureNotice } from '../page/notices.js';
import { goTo, type View } from '../page/place.js';
import { findSearchableNames } from './fields.js';
import { linkToChanged, type Question, readQuestion } from './question.js';
import { results } from './results.js';

const HINT = 'Words, "a phrase", field:value, -without';

export const searchView: View = {
  name: 'search',
  title: 'Search',
  open(params, signal) {
    const question = readQuestion(params);
    const outcome = element('div', {}, emptyNotice('Searching…'));
    results(question, signal).then(
      (parts) => outcome.replaceChildren(...parts),
      (error: unknown) => outcome.replaceChildren(failureNotice(error)),
    );
    return element('div', {}, searchForm(question, signal), outcome);
  },
};

function searchForm(question: Question, signal: AbortSignal): HTMLElement {
  const index = element('input', { 'aria-label': 'Index', placeholder: 'All indices', list: 'names', class: 'index' });
  const text = element('input', { 'aria-label': 'Query', placeholder: HINT, type: 'search', autofocus: '' });
  index.value = question.index;
  text.value = question.text;

  const names = element('datalist', { id: 'names' });
  findSearchableNames(signal).then(
    (found) => names.append(...found.map((name) => new Option(name))),
    // A user who may not list the names can still type one.
    () => names.remove(),
  );

  const form = element(
    'form',
    { class: 'search', spellcheck: 'false' },
    index,
    names,
    text,
    element('button', {}, 'Search'),
  );
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    const asked = { index: index.value.trim(), text: text.value.trim() };
    const otherFields = asked.index === question.index ? {} : { filters: [], timeField: undefined, period: undefined };
    goTo(linkToChanged(question, { ...asked, ...otherFields }));
  });
  return form;
}

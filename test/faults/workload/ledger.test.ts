import { expect, it } from 'vitest';
import { Ledger } from './ledger.js';

const first = { action: 'index', key: 'a', source: { key: 'a', n: 1 } };
const second = { action: 'update', key: 'a', source: { key: 'a', m: 2 } };
const afterFirst = { version: 1, source: first.source };
const afterSecond = { version: 2, source: { key: 'a', n: 1, m: 2 } };

function ledgerAfterFirst() {
  const ledger = new Ledger();
  ledger.acknowledged(first, 1);
  return ledger;
}

it('lets an unanswered write be applied once or not at all', () => {
  const ledger = ledgerAfterFirst();
  ledger.unanswered(second);
  expect(ledger.faultsIn([afterFirst])).toEqual([]);
  expect(ledger.faultsIn([afterSecond])).toEqual([]);
  expect(ledger.faultsIn([{ ...afterSecond, version: 3 }])).toHaveLength(1);
});

it('notices a document that is lost, doubled, stale or back from the dead', () => {
  const ledger = ledgerAfterFirst();
  expect(ledger.faultsIn([])).toEqual(['[a] is lost']);
  expect(ledger.faultsIn([afterFirst, afterFirst])).toEqual(['[a] is there twice']);
  ledger.acknowledged(second, 2);
  expect(ledger.faultsIn([afterFirst])).toHaveLength(1);
  ledger.acknowledged({ action: 'delete', key: 'a' }, 3);
  expect(ledger.faultsIn([afterSecond])).toHaveLength(1);
});

it('remembers an acknowledgement that skipped a version', () => {
  const ledger = ledgerAfterFirst();
  ledger.acknowledged(second, 3);
  expect(ledger.faultsIn([{ ...afterSecond, version: 3 }])).toHaveLength(1);
});

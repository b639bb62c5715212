import pino from 'pino';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { eventually } from '../../../test/harness/eventually.js';
import { freePort } from '../../../test/harness/free-port.js';
import { NatsProcess } from '../../../test/harness/nats-process.js';
import { NatsBroadcast } from './nats-broadcast.js';

let nats;
const broadcasts = [];

beforeEach(async () => {
  nats = new NatsProcess(await freePort());
});

afterEach(async () => {
  await Promise.all(broadcasts.splice(0).map((broadcast) => broadcast.stop()));
  await nats.kill();
});

function member(clusterName) {
  const broadcast = new NatsBroadcast([nats.address], clusterName, pino({ level: 'silent' }));
  broadcasts.push(broadcast);
  broadcast.start();
  const heard = new Set();
  broadcast.subscribe('diffs', (message) => heard.add(Buffer.from(message).toString()));
  return { broadcast, heard, say: (text) => broadcast.publish('diffs', Buffer.from(text)) };
}

const reaches = (from, to, text) =>
  eventually(() => {
    from.say(text);
    expect(to.heard).toContain(text);
  });

test('a cluster hears only itself, whatever its name', async () => {
  await nats.start();
  const names = ['a', 'a.b', '*', '>', 'a b\r\nPUB x 0', 'плеяды', 'x'.repeat(5000)];
  const members = names.map(member);
  for (const round of [1, 2]) {
    for (const [i, one] of members.entries()) await reaches(one, one, `${i} ${round}`);
  }
  members.forEach((one, i) => expect([...one.heard]).toEqual([`${i} 1`, `${i} 2`]));
});

test('connects to a server that starts late, and again after it is killed', async () => {
  const [sender, receiver] = [member('c'), member('c')];
  sender.say('before there is a server');
  await nats.start();
  await reaches(sender, receiver, 'first');
  await nats.kill();
  sender.say('during the outage');
  await nats.start();
  await reaches(sender, receiver, 'second');
  expect([...receiver.heard]).toEqual(['first', 'second']);
});

test('outlives a message that is too large, and a listener that throws', async () => {
  await nats.start();
  const [sender, receiver] = [member('c'), member('c')];
  await reaches(sender, receiver, 'first');
  receiver.broadcast.subscribe('diffs', () => {
    throw new Error('a bug');
  });
  sender.say('x'.repeat(2 << 20));
  sender.broadcast.publish('masters', Buffer.from('another topic'));
  await reaches(sender, receiver, 'second');
  await reaches(sender, receiver, 'third');
  expect([...receiver.heard]).toEqual(['first', 'second', 'third']);
});

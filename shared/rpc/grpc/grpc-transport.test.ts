import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { Client, credentials, status } from '@grpc/grpc-js';
import pino from 'pino';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { Failure } from '#proto/v1/common.js';
import { illegalArgument, indexNotFound } from '../../errors/common.js';
import { CancellationSource } from '../cancellation.js';
import { GrpcTransport } from './grpc-transport.js';
import { FAILURE_TRAILER } from './status.js';

const bytes = { encode: (message) => ({ finish: () => message }), decode: (message) => message };
const serviceNamed = (fullName) => ({
  fullName,
  methods: { run: { name: 'Run', requestType: bytes, responseType: bytes } },
});
const Work = serviceNamed('pleiad.internal.WorkService');
const Election = serviceNamed('pleiad.internal.ElectionService');
const Replication = serviceNamed('pleiad.internal.ReplicationService');
const Public = serviceNamed('pleiad.v1.WorkService');

const hello = Buffer.from('hello');
const echo = { run: async (request) => request };
const DISCONNECTED = { type: 'node_disconnected_exception' };

const cleanups = [];
afterEach(() => {
  cleanups.splice(0).forEach((cleanup) => cleanup());
  vi.unstubAllEnvs();
});

async function listen({ port = 0, limits = undefined } = {}) {
  const host = '127.0.0.1';
  const log = pino({ level: 'silent' });
  const transport = await GrpcTransport.listen({ bind: { host, port }, publishHost: host, log, limits });
  cleanups.push(() => transport.close());
  return transport;
}

const portOf = (address) => Number(address.split(':')[1]);

/** A service whose calls wait until the test answers them. */
function holding() {
  const calls = [];
  const run = (request, call) => new Promise((answer) => calls.push({ answer, ...call }));
  return { calls, run, arrived: (count = 1) => vi.waitFor(() => expect(calls).toHaveLength(count), 20_000) };
}

async function pair(service, definition = Work, limits = undefined) {
  const [caller, server] = [await listen({ limits }), await listen()];
  server.serve(definition, service);
  return { caller, server, client: caller.connect(definition, server.address) };
}

const cancellationOf = (call) => new Promise((resolve) => call.cancellation.onCancel(resolve));

/** Forwards to `address`, and lets a test stall or cut each connection. */
async function relay(address) {
  const sockets = [];
  const server = createServer((socket) => {
    const upstream = connect(portOf(address), '127.0.0.1');
    sockets.push({ socket, upstream });
    socket
      .on('error', () => {})
      .pipe(upstream.on('error', () => {}))
      .pipe(socket);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const cut = () => sockets.forEach(({ socket, upstream }) => [socket, upstream].forEach((end) => end.destroy()));
  cleanups.push(cut, () => server.close());
  const stall = (i) => sockets[i].socket.unpipe().pause();
  return { address: `127.0.0.1:${server.address().port}`, sockets, cut, stall };
}

describe('within a process', () => {
  test('passes messages by reference, to a service that may be served later', async () => {
    const transport = await listen();
    const client = transport.connect(Work, transport.address);
    await expect(client.run(hello)).rejects.toMatchObject(DISCONNECTED);
    transport.serve(Work, echo);
    expect(await client.run(hello)).toBe(hello);
  });
});

describe('between nodes', () => {
  test('matches replies that come in any order', async () => {
    const service = holding();
    const { client } = await pair(service);
    const replies = Array.from({ length: 2000 }, () => client.run(hello));
    await service.arrived(2000);
    [...service.calls.entries()].reverse().forEach(([i, call]) => call.answer(Buffer.from(`${i}`)));
    expect((await Promise.all(replies)).map(Number)).toEqual([...replies.keys()]);
  });

  test('counts what crosses', async () => {
    const { client, caller, server } = await pair({ run: async () => Buffer.alloc(7) });
    await Promise.all([client.run(hello), client.run(hello)]);
    expect(caller.stats()).toMatchObject({
      sentMessages: 2,
      sentBytes: 10,
      receivedBytes: 14,
      outboundConnectionsTotal: 1,
    });
    expect(server.stats()).toMatchObject({
      receivedMessages: 2,
      receivedBytes: 10,
      sentBytes: 14,
      inboundConnections: 1,
    });
  });

  test('carries a message of over 100 MB both ways', async () => {
    const { client } = await pair(echo);
    const large = Buffer.alloc(110 * 1024 * 1024, 'pleiad');
    expect(large.equals(await client.run(large))).toBe(true);
  });

  test('keeps the type, status and details of a failure, and reports a bug as a 500', async () => {
    const run = (request) => {
      throw request.length > 0 ? indexNotFound('books') : new TypeError('oops');
    };
    const { client } = await pair({ run });
    const notFound = { status: 404, type: 'index_not_found_exception', details: { index: 'books' } };
    await expect(client.run(hello)).rejects.toMatchObject(notFound);
    await expect(client.run(Buffer.alloc(0))).rejects.toMatchObject({ status: 500, message: 'oops' });
  });

  test('fails a call for a service that is not served', async () => {
    const { caller, server } = await pair(echo);
    await expect(caller.connect(Election, server.address).run(hello)).rejects.toMatchObject(DISCONNECTED);
  });

  test('tells the handler of a timeout and of a cancellation', async () => {
    const service = holding();
    const { client } = await pair(service);
    const cancellation = new CancellationSource();
    const toCancel = client.run(hello, { cancellation });
    await expect(client.run(hello, { timeoutMs: 20 })).rejects.toMatchObject({
      type: 'receive_timeout_transport_exception',
    });
    await service.arrived(2);
    await cancellationOf(service.calls[1]);
    expect(service.calls[0].cancellation.cancelled).toBe(false);
    cancellation.cancel();
    await expect(toCancel).rejects.toMatchObject({ type: 'task_cancelled_exception' });
    await cancellationOf(service.calls[0]);
  });

  test.each(['cut', 'caller closes', 'server closes', 'disconnect'])('ends a call at both ends: %s', async (how) => {
    const service = holding();
    const { caller, server } = await pair(service);
    const wire = await relay(server.address);
    const pending = caller.connect(Work, wire.address).run(hello);
    await service.arrived();
    if (how === 'cut') wire.cut();
    if (how === 'caller closes') caller.close();
    if (how === 'server closes') server.close();
    if (how === 'disconnect') caller.disconnect(wire.address);
    await expect(pending).rejects.toMatchObject(DISCONNECTED);
    await cancellationOf(service.calls[0]);
  });

  test('reaches a peer that has come back on the very next call', async () => {
    const { client, server } = await pair(echo);
    await client.run(hello);
    server.close();
    for (let i = 0; i < 5; i++) await expect(client.run(hello)).rejects.toMatchObject(DISCONNECTED);
    (await listen({ port: portOf(server.address) })).serve(Work, echo);
    expect(await client.run(hello)).toEqual(hello);
  });

  test('keeps control and replication calls moving while other traffic is stalled', async () => {
    const { caller, server } = await pair(echo);
    [Election, Replication].forEach((definition) => server.serve(definition, echo));
    const wire = await relay(server.address);
    await caller.connect(Work, wire.address).run(hello);
    wire.stall(0);
    caller
      .connect(Work, wire.address)
      .run(Buffer.alloc(1 << 24))
      .catch(() => {});
    expect(await caller.connect(Replication, wire.address).run(hello)).toEqual(hello);
    wire.stall(1);
    expect(await caller.connect(Election, wire.address).run(hello)).toEqual(hello);
    expect(wire.sockets).toHaveLength(3);
  });

  test('rejects calls beyond its bounds, and takes them again once there is room', async () => {
    const service = holding();
    const { client } = await pair(service, Work, { pendingCallsMax: 2, pendingBytesMax: 1000 });
    const first = client.run(Buffer.alloc(600));
    await expect(client.run(Buffer.alloc(600))).rejects.toMatchObject({ status: 429 });
    const second = client.run(hello);
    await expect(client.run(hello)).rejects.toMatchObject({ status: 429 });
    await service.arrived(2);
    service.calls.forEach((call) => call.answer(hello));
    await Promise.all([first, second]);
    const third = client.run(Buffer.alloc(600));
    await service.arrived(3);
    service.calls[2].answer(hello);
    expect(await third).toEqual(hello);
  });

  test('counts the bytes of timed-out calls that a frozen peer has not read', async () => {
    const { caller, server } = await pair(echo, Work, { pendingCallsMax: 10, pendingBytesMax: 3 << 20 });
    const wire = await relay(server.address);
    const client = caller.connect(Work, wire.address);
    await client.run(hello);
    wire.stall(0);
    await expect(client.run(Buffer.alloc(2 << 20), { timeoutMs: 10 })).rejects.toMatchObject({ status: 503 });
    await expect(client.run(Buffer.alloc(2 << 20), { timeoutMs: 10 })).rejects.toMatchObject({ status: 429 });
  });

  test('ignores proxy variables', async () => {
    const { client, server } = await pair(echo);
    const proxy = await relay(server.address);
    for (const name of ['grpc_proxy', 'https_proxy', 'http_proxy']) vi.stubEnv(name, `http://${proxy.address}`);
    for (const name of ['no_grpc_proxy', 'no_proxy']) vi.stubEnv(name, '');
    expect(await client.run(hello)).toEqual(hello);
    expect(proxy.sockets).toHaveLength(0);
  });

  test('a drain answers the work under way and refuses more', async () => {
    const service = holding();
    const { client, server } = await pair(service);
    const pending = client.run(hello);
    await service.arrived();
    const stopped = server.drain(60_000).then(() => server.close());
    await expect(client.run(hello)).rejects.toMatchObject(DISCONNECTED);
    service.calls[0].answer(hello);
    expect(await pending).toEqual(hello);
    await stopped;
  });
});

describe('to an ordinary gRPC client', () => {
  async function unary(service, definition = Public) {
    const server = await listen();
    server.serve(definition, service);
    const client = new Client(server.address, credentials.createInsecure(), { 'grpc.enable_http_proxy': 0 });
    cleanups.push(() => client.close());
    const same = (message) => message;
    let call;
    const result = new Promise((resolve) => {
      const done = (error, response) => resolve({ error, response });
      call = client.makeUnaryRequest(`/${definition.fullName}/Run`, same, same, hello, done);
    });
    return { call, result, server };
  }

  test('serves public methods, and no internal ones', async () => {
    const { result, server } = await unary(echo);
    expect((await result).response).toEqual(hello);
    await server.drain(Infinity);
    expect((await (await unary(echo, Work)).result).error.code).toBe(status.UNIMPLEMENTED);
  });

  test.each([
    [indexNotFound('bücher'), status.NOT_FOUND, 'no such index [bücher]'],
    [illegalArgument('x'.repeat(100_000)), status.INVALID_ARGUMENT, 'x'.repeat(300)],
  ])('gives a failure as a status and a trailer (%#)', async (thrown, code, reason) => {
    const { error } = await (await unary({ run: () => Promise.reject(thrown) })).result;
    expect(error.code).toBe(code);
    expect(Failure.decode(error.metadata.get(FAILURE_TRAILER)[0])).toMatchObject({ type: thrown.type, reason });
  });

  test('passes on a cancellation', async () => {
    const service = holding();
    const { call, result } = await unary(service);
    await service.arrived();
    call.cancel();
    await cancellationOf(service.calls[0]);
    expect((await result).error.code).toBe(status.CANCELLED);
  });
});

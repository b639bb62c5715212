// An address is a term of 16 bytes, IPv4 mapped into IPv6, so that the order of terms is the order of addresses.
import ipaddr from 'ipaddr.js';
import { illegalArgument } from '#shared/errors/common.js';
import type { JsonScalar } from '#shared/json/json.js';
import { POINT, ZERO } from '#shared/text/ascii.js';
import { BARE_TERMS } from '../../indexing/document-sink.js';
import type { FieldParameters } from '../definition/parameters.js';
import type { Bounds, FieldType, TermRange } from '../field-type.js';
import { plainPresenter } from './presenter.js';
import { Storage } from './storage.js';
import { encodeBounds } from './text-terms.js';

const ADDRESS_BYTES = 16;
const IPV6_LENGTH_MAX = 45;
const IPV4_PREFIX = Uint8Array.of(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xff);

const scratch = new Uint8Array(ADDRESS_BYTES);

export const addresses = { exact, encode, display };

export function ipField(parameters: FieldParameters): FieldType {
  const { name, type } = parameters;
  const storage = new Storage(parameters);
  const shape = { ...BARE_TERMS, ordinals: storage.hasColumn };
  const terms = { shape, textual: false, exact, range: (bounds: Bounds) => encodeBounds(bounds, encode), display };
  parameters.allowIgnoreMalformed();
  parameters.nullValue((value) => display(encode(value)));

  return {
    name,
    type,
    searchable: storage.searchable,
    hasColumn: storage.hasColumn,
    terms: storage.searchable ? terms : undefined,
    presenter: plainPresenter(parameters, (value) => display(encode(String(value)))),
    index(value, sink) {
      encodeInto(scratch, value.toString());
      if (storage.searchable) sink.terms(name, shape).add(scratch, ADDRESS_BYTES, 0);
      if (storage.stored) sink.store(name, display(scratch));
      storage.markPresent(sink);
    },
  };
}

function exact(value: JsonScalar): Uint8Array | TermRange {
  const [address, ...suffixes] = value.toString().split('/');
  const bytes = encode(address);
  if (suffixes.length === 0) return bytes;
  const prefixBits = Number(suffixes[0]) + (address.includes(':') ? 0 : IPV4_PREFIX.length * 8);
  if (!/^\d+$/.test(suffixes.join('/')) || prefixBits > ADDRESS_BYTES * 8) {
    throw illegalArgument(`Expected [ip/prefix] but was [${value}]`);
  }
  const hostBits = (byte: number): number => 0xff >> Math.min(8, Math.max(0, prefixBits - byte * 8));
  const lower = bytes.map((bits, byte) => bits & ~hostBits(byte));
  const upper = bytes.map((bits, byte) => bits | hostBits(byte));
  return { lower, upper, includeLower: true, includeUpper: true };
}

function display(term: Uint8Array): string {
  const address = new ipaddr.IPv6([...term]);
  return address.isIPv4MappedAddress() ? address.toIPv4Address().toString() : address.toRFC5952String();
}

function encode(value: JsonScalar): Uint8Array {
  const bytes = new Uint8Array(ADDRESS_BYTES);
  encodeInto(bytes, value.toString());
  return bytes;
}

function encodeInto(bytes: Uint8Array, text: string): void {
  if (encodeIpv4(bytes, text)) return;
  // What follows a `%` names a network interface.
  const [address] = text.split('%', 1);
  if (address.length > IPV6_LENGTH_MAX || !ipaddr.IPv6.isValid(address)) {
    throw illegalArgument(`'${text}' is not an IP string literal.`);
  }
  bytes.set(ipaddr.IPv6.parse(address).toByteArray());
}

/** By hand, since every line of a log has one, and ipaddr.js would also take octal and hexadecimal parts. */
function encodeIpv4(bytes: Uint8Array, text: string): boolean {
  let filled = IPV4_PREFIX.length;
  let octet = -1;
  for (let at = 0; at <= text.length; at++) {
    const code = at < text.length ? text.charCodeAt(at) : POINT;
    if (code === POINT) {
      if (octet < 0 || filled === ADDRESS_BYTES) return false;
      bytes[filled++] = octet;
      octet = -1;
    } else {
      const digit = code - ZERO;
      if (digit < 0 || digit > 9 || octet === 0) return false;
      octet = Math.max(octet, 0) * 10 + digit;
      if (octet > 0xff) return false;
    }
  }
  for (let i = 0; i < IPV4_PREFIX.length; i++) bytes[i] = IPV4_PREFIX[i];
  return filled === ADDRESS_BYTES;
}

import type { Document } from '#proto/v1/documents.js';
import { renderError } from '../../dialect/failure.js';
import type { Splice } from '#shared/json/splice.js';

export function spliceDocument(reply: Splice, document: Document): Splice {
  const { index, id, failure, version, seqNo, primaryTerm, routing, source, fields } = document;
  reply.text(`{"_index":${JSON.stringify(index)},"_id":${JSON.stringify(id)}`);
  if (failure !== undefined) return reply.text(`,"error":${JSON.stringify(renderError(failure))}}`);
  if (!document.found) return reply.text(',"found":false}');

  reply.text(`,"_version":${version},"_seq_no":${seqNo},"_primary_term":${primaryTerm}`);
  if (routing !== undefined) reply.text(`,"_routing":${JSON.stringify(routing)}`);
  reply.text(',"found":true');
  if (source !== undefined) reply.text(',"_source":').bytes(source);
  if (fields !== undefined) reply.text(`,"fields":${fields}`);
  return reply.text('}');
}

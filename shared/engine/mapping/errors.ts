import { PleiadError } from '#shared/errors/error.js';

/** A mapping, or a document, that cannot be read. */
export function mapperParsing(reason: string, cause?: PleiadError): PleiadError {
  return new PleiadError(400, 'mapper_parsing_exception', reason, { cause });
}

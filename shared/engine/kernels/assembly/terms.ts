// Looks a term up in a block of a dictionary, as it lies. See ../../segment/terms/terms-writer.ts.
import { commonLength } from './bytes';
import { afterVarint, varintAt } from './varints';

export function findTerm(entry: usize, count: u32, term: usize, length: u32): u32 {
  let offset: i64 = 0;
  let doc: i64 = 0;
  // How much of the wanted term the last one had. That one was below it, and so is any that shares more with that one.
  let matched: u32 = 0;
  for (; count > 0; count--) {
    const shared = <u32>inline.always(varintAt(entry));
    entry = inline.always(afterVarint(entry));
    const suffixLength = <u32>inline.always(varintAt(entry));
    const suffix = inline.always(afterVarint(entry));
    const code = <i64>inline.always(varintAt(suffix + suffixLength));
    entry = inline.always(afterVarint(suffix + suffixLength));
    if (code & 1) {
      doc += code & 2 ? -((code + 1) >> 2) : code >> 2;
    } else {
      offset += <i64>inline.always(varintAt(entry));
      entry = inline.always(afterVarint(entry));
    }
    if (shared > matched) continue;
    if (shared < matched) break;

    const common = commonLength(suffix, term + shared, min(suffixLength, length - shared));
    matched += common;
    if (common < suffixLength) {
      if (matched == length || load<u8>(suffix + common) > load<u8>(term + matched)) break;
    } else if (matched == length) {
      store<f64>(term, <f64>(code & 1 ? doc : offset));
      return code & 1 ? 1 : <u32>(code >> 1);
    }
  }
  return 0;
}

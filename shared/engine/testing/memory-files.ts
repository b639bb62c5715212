import { createMemory } from '../kernels/kernels.js';
import { Workspace, WORKSPACE_BYTES } from '../kernels/workspace.js';
import { PagedFile } from '../segment/file/paged-file.js';
import { PAGE_BYTES, type PageSource } from '../segment/file/pages.js';

let shared: Workspace | undefined;
let loaded: Uint8Array | undefined;

/** One for the whole thread, since each takes a memory of its own. */
export function testWorkspace(): Workspace {
  return (shared ??= new Workspace(createMemory(WORKSPACE_BYTES + PAGE_BYTES), 0));
}

/** Reads through a cache of one page, so code that holds on to a view for too long reads nonsense. */
export function memoryFile(pageAt: (page: number) => Uint8Array): PagedFile {
  const workspace = testWorkspace();
  const source: PageSource = {
    address(page) {
      const bytes = pageAt(page);
      if (bytes !== loaded) workspace.u8.set((loaded = bytes), WORKSPACE_BYTES);
      return WORKSPACE_BYTES;
    },
  };
  return new PagedFile(workspace, source);
}

// TypeScript declares WebAssembly only among the browser's globals. This is the part that is used here.
declare namespace WebAssembly {
  class Memory {
    constructor(descriptor: { initial: number; maximum: number; shared: true });
    readonly buffer: SharedArrayBuffer;
  }
  class Module {
    constructor(code: Uint8Array);
    private readonly opaque: unknown;
  }
  class Instance {
    constructor(module: Module, imports: object);
    readonly exports: object;
  }
}

// Writes the type declarations of the package's public modules, and of the messages that they refer to.
import { readdirSync } from 'node:fs';
import ts from 'typescript';

const messages = readdirSync('generated/pleiad/v1').map((name) => `generated/pleiad/v1/${name}`);
const PUBLISHED = ['services/host/index.ts', 'shared/client/index.ts', 'shared/client/types.ts', ...messages];

const { config } = ts.readConfigFile('tsconfig.json', ts.sys.readFile);
const { options } = ts.parseJsonConfigFileContent(config, ts.sys, process.cwd());
const emitting = { noEmit: false, noCheck: true, declaration: true, emitDeclarationOnly: true, outDir: 'dist/types' };
const program = ts.createProgram(PUBLISHED, { ...options, ...emitting });

for (const path of PUBLISHED) {
  const [problem] = program.emit(program.getSourceFile(path)).diagnostics;
  if (problem) throw new Error(`${path}: ${ts.flattenDiagnosticMessageText(problem.messageText, '\n')}`);
}

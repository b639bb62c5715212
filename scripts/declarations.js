// Writes the type declarations of the package's one public module.
import { readFileSync, writeFileSync } from 'node:fs';
import ts from 'typescript';

const source = 'services/host/index.ts';
const { outputText, diagnostics } = ts.transpileDeclaration(readFileSync(source, 'utf8'), { fileName: source });

const problems = diagnostics.map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, '\n'));
if (ts.preProcessFile(outputText).importedFiles.length > 0) problems.push('a public type refers to another file');
if (problems.length > 0) throw new Error(`${source}: ${problems.join('; ')}`);

writeFileSync('dist/services/host/index.d.ts', outputText);

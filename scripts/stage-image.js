// Fills a folder with what deploy/Dockerfile copies: the built package, and its dependencies for Linux.
// Usage: stage-image.js FOLDER x64|arm64
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';

const CPUS = ['x64', 'arm64'];
const LOCK = 'package-lock.json';

const remove = (path) => rmSync(path, { recursive: true, force: true });

function stagePackage(folder) {
  const { files } = JSON.parse(readFileSync('package.json', 'utf8'));
  remove(folder);
  for (const path of globSync([...files, 'package.json', 'LICENSE'])) cpSync(path, join(folder, path));
}

/** This machine's own node_modules would not do: it has the build tools, and perhaps another system's add-ons. */
function stageDependencies(folder, cpu) {
  const installedLock = join(folder, 'installed-lock.json');
  if (existsSync(installedLock) && readFileSync(installedLock).equals(readFileSync(LOCK))) return;
  remove(folder);
  for (const name of ['package.json', LOCK]) cpSync(name, join(folder, name));
  const platform = ['--os=linux', `--cpu=${cpu}`, '--libc=glibc'];
  const options = ['--omit=dev', '--ignore-scripts', '--prefer-offline', '--no-audit', '--no-fund'];
  execFileSync('npm', ['ci', ...platform, ...options], { cwd: folder, stdio: 'inherit' });

  // RocksDB's package carries its add-on for a dozen systems, which is half of all the bytes.
  const foreign = globSync('**/prebuilds/*/*', { cwd: folder, ignore: [`**/prebuilds/linux-${cpu}/*.node`] });
  for (const path of foreign) remove(join(folder, path));
  cpSync(LOCK, installedLock);
}

const [context, cpu] = process.argv.slice(2);
if (!CPUS.includes(cpu)) {
  console.error(`The image is for ${CPUS.join(' or ')}, not [${cpu}]: set CPU.`);
  process.exit(1);
}
stageDependencies(join(context, 'dependencies'), cpu);
stagePackage(join(context, 'package'));
// The image's user does not own these files, and must read them whatever this machine's umask is.
execFileSync('chmod', ['-R', 'a+rX', context]);

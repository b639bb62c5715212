// Removes what a build makes.
import { rmSync } from 'node:fs';

for (const folder of ['dist', 'generated']) rmSync(folder, { recursive: true, force: true });

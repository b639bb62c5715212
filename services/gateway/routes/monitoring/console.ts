import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { once } from '#shared/runtime/once.js';
import type { Reply, Route } from '../../route.js';

const ICON = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="-8 -8 16 16"><path fill="#5b8cff" d="M0-8Q1-1 8 0 1 1 0 8-1 1-8 0-1-1 0-8"/></svg>`;

/** The page is one reply, with its script and style sheet inside, so it works under any prefix that a proxy adds. */
const page = once((): Reply => {
  const [script, style] = [readBuilt('main.js'), readBuilt('main.css')];
  const text = `<!doctype html>
<html lang="en">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Pleiad</title>
<link rel="icon" href="data:image/svg+xml,${encodeURIComponent(ICON)}">
<style>${style}</style>
<script type="module">${script}</script>
<noscript>The console needs JavaScript.</noscript>
`;
  const headers = {
    'Content-Type': 'text/html; charset=UTF-8',
    'Content-Security-Policy': policyFor(script, style),
    'X-Content-Type-Options': 'nosniff',
    'Cache-Control': 'no-cache',
  };
  return { text, headers };
});

export const consolePage: Route = {
  endpoints: ['GET /_console'],
  prepare: () => async () => page(),
};

function readBuilt(name: string): string {
  return readFileSync(createRequire(import.meta.url).resolve(`#built/console/${name}`), 'utf8');
}

/** Nothing runs or loads but these two, nothing is called but this gateway, and no string can become markup. */
function policyFor(script: string, style: string): string {
  const digest = (text: string): string => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;
  return [
    "default-src 'none'",
    `script-src ${digest(script)}`,
    `style-src ${digest(style)}`,
    "connect-src 'self'",
    'img-src data:',
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
    "trusted-types 'none'",
  ].join('; ');
}

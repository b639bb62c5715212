// What is shown is in the address, as `#/search?index=stars`, so it can be linked to and gone back from.
export interface View {
  readonly name: string;
  readonly title: string;
  /** `signal` is aborted when the user leaves. */
  open(params: URLSearchParams, signal: AbortSignal): HTMLElement;
}

export function currentPlace(): { name: string; params: URLSearchParams } {
  const [, name = '', query = ''] = /^#\/([^?]*)\??(.*)$/.exec(location.hash) ?? [];
  return { name, params: new URLSearchParams(query) };
}

export function linkTo(view: string, params: string[][] | Record<string, string> = {}): string {
  const query = new URLSearchParams(params).toString();
  return query === '' ? `#/${view}` : `#/${view}?${query}`;
}

/** Going to where one is shows it anew. */
export function goTo(link: string): void {
  if (location.hash === link) window.dispatchEvent(new HashChangeEvent('hashchange'));
  else location.hash = link;
}

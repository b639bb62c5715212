// All of the page is built here, from nodes. No string is ever read as markup, and the page's policy forbids it too.
export type Child = Node | string | undefined;
type Attributes = Readonly<Record<string, string | number | undefined>>;

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  return fill(document.createElement(tag), attributes, children);
}

export function svg(tag: keyof SVGElementTagNameMap, attributes: Attributes, ...children: Child[]): SVGElement {
  return fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

function fill<Made extends Element>(made: Made, attributes: Attributes, children: readonly Child[]): Made {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) made.setAttribute(name, String(value));
  }
  made.append(...children.filter((child) => child !== undefined));
  return made;
}

/** As `replaceChildren`, but what has not changed stays, with its tooltip, focus and selection. Listeners are not moved. */
export function updateChildren(parent: Node, wanted: readonly Node[]): void {
  const present = [...parent.childNodes];
  wanted.forEach((next, place) => {
    const old = present.at(place);
    if (old === undefined) parent.appendChild(next);
    else if (old.cloneNode().isEqualNode(next.cloneNode())) updateChildren(old, [...next.childNodes]);
    else old.replaceWith(next);
  });
  for (const surplus of present.slice(wanted.length)) surplus.remove();
}

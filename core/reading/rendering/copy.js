// The page as a reader sees it: shadow trees and frames written out, and what style sheets hide marked so.
(mostCharacters) => {
  const inert = document.implementation.createHTMLDocument("");
  const shownChildren = (node) => {
    const slotted = node.assignedNodes ? node.assignedNodes() : [];
    return slotted.length ? slotted : (node.shadowRoot || node).childNodes;
  };
  const copy = (node) => {
    // Only a frame from the page's own origin can be looked into.
    const framed = node.localName === "iframe" && node.contentDocument?.body?.innerText.trim();
    const twin = framed ? inert.createElement("div") : inert.importNode(node, false);
    if (node.nodeType !== Node.ELEMENT_NODE) return twin;
    const style = getComputedStyle(node);
    if (style.display === "none") twin.setAttribute("hidden", "");
    if (style.verticalAlign === "super") twin.setAttribute("style", "vertical-align: super");
    if (style.textDecorationLine.includes("line-through")) {
      twin.setAttribute("style", "text-decoration: line-through");
    }
    if (node.localName !== "noscript") {
      const holder = framed ? node.contentDocument.body : node;
      for (const child of shownChildren(holder)) twin.append(copy(child));
    }
    return twin;
  };
  return copy(document.documentElement).outerHTML.slice(0, mostCharacters + 1);
};

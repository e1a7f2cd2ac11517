// Masks a person's listed words, whatever their width, letter case or kind of kana.

// A letter with its marks, since ﾊﾞ folds to one letter.
const LETTER = /.[\p{M}\uff9e\uff9f]*/gsu;

const fold = (text) =>
  text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[ァ-ヶ]/g, (kana) => String.fromCharCode(kana.charCodeAt(0) - 0x60));

let words = [];

export function setWords(listed) {
  words = listed.map(fold).filter(Boolean);
}

// The pieces of one text, with a ● for each masked code point, so that places in it stay the same.
export function masked(...pieces) {
  if (!words.length) return pieces;
  const letters = pieces.flatMap((text, piece) => (text.match(LETTER) ?? []).map((letter) => ({ letter, piece, folded: fold(letter) })));
  const owners = letters.flatMap((one) => Array(one.folded.length).fill(one));
  const whole = letters.map((one) => one.folded).join("");
  for (const word of words) {
    for (let at = whole.indexOf(word); at >= 0; at = whole.indexOf(word, at + 1)) {
      for (const one of owners.slice(at, at + word.length)) one.hidden = true;
    }
  }
  const result = pieces.map(() => "");
  for (const { letter, piece, hidden } of letters) result[piece] += hidden ? letter.replace(/./gsu, "●") : letter;
  return result;
}

// The text nodes that are masked now, with what they said.
const originals = new WeakMap();

function textNodes(root) {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const nodes = [];
  while (walker.nextNode()) nodes.push(walker.currentNode);
  return nodes;
}

// Masks, or with `on` false restores, the text in an element. True if it holds a listed word.
export function maskIn(root, on = true) {
  const nodes = textNodes(root);
  const plain = nodes.map((node) => originals.get(node) ?? node.data);
  const hidden = masked(...plain);
  nodes.forEach((node, place) => {
    originals.set(node, plain[place]);
    const text = (on ? hidden : plain)[place];
    if (node.data !== text) node.data = text;
  });
  return hidden.some((text, place) => text !== plain[place]);
}

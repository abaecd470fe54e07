// Pagefind takes a piece of its index that it could not fetch for one with no matches, and does not
// ask for it again. That happens offline, and in a tab that was open while the site was deployed.
const PIECE = /\.pf_(?:index|filter)$/;
const plainFetch = fetch;
let isPieceLost = false;

window.fetch = async (input, options) => {
  let isWhole = false;
  try {
    const response = await plainFetch(input, options);
    isWhole = response.ok;
    return response;
  } finally {
    if (!isWhole && typeof input === 'string' && PIECE.test(input)) isPieceLost = true;
  }
};

export function requireWholeIndex(): void {
  if (isPieceLost) throw new Error('A piece of the search index could not be fetched.');
}

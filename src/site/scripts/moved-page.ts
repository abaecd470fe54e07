// Runs on the 404 page. A session or a list can get shorter and lose its last pages, so the address
// of a later page leads to the first. A session's first page then finds the message, wherever it is.
const LATER_PAGE =
  /^(.*\/(?:sessions|directories)\/[^/]+\/)(?:agents\/[^/]+\/)?\d+\/$|^(.*\/)~\d+\/$/;
const [, ofSession, first = ofSession] = LATER_PAGE.exec(location.pathname) ?? [];
// A path that starts with two slashes would name another host.
if (first) location.replace(location.origin + first + location.search + location.hash);

export {};

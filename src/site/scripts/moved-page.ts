// A session or a list can get shorter, and its last pages then go. A session's first finds any message.
const LATER_PAGE =
  /^(.*\/(?:sessions|directories)\/[^/]+\/)(?:agents\/[^/]+\/)?\d+\/$|^(.*\/)~\d+\/$/;
const [, ofSession, first = ofSession] = LATER_PAGE.exec(location.pathname) ?? [];
// A path that starts with two slashes would name another host.
if (first) location.replace(location.origin + first + location.search + location.hash);

export {};

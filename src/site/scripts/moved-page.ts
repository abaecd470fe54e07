// A session gets shorter when part of it is withdrawn, and its last pages go. Its first finds any message.
const [, session] =
  /^(.*\/sessions\/[^/]+\/)(?:agents\/[^/]+\/)?\d+\/$/.exec(location.pathname) ?? [];
if (session) location.replace(session + location.search + location.hash);

export {};

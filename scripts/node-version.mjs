// npm leaves out a native package whose `engines` do not fit, and says nothing. Without this check,
// the first sign would be a bundler's error about a missing binding.

/**
 * Says what is wrong with a version of Node that `engines` in package.json does not admit.
 * @param {string} version
 */
export function versionFault(version) {
  const [major = 0, minor = 0] = version.split('.').map(Number);
  if (major > 22 || (major === 22 && minor >= 12) || (major === 20 && minor >= 20))
    return undefined;
  return (
    `Stemma needs Node 22.12 or later, or 20.20, and this is ${version}. ` +
    "Upgrade Node. Then install again, as with `npm ci`, since npm may have left out Stemma's native packages."
  );
}

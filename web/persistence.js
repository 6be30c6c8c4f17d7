// Asks the browser to exempt the site's storage from automatic eviction.

let isRequested = false;
let isGranted = false;

export const isStoragePersistent = () => isGranted;

// Asks once per page load, since Firefox prompts the user. An insecure context has no `navigator.storage`.
export async function requestPersistentStorage() {
  if (isRequested || !navigator.storage?.persist) return;
  isRequested = true;
  isGranted = await navigator.storage.persist().catch(() => false);
  dispatchEvent(new Event("persistencechange"));
}

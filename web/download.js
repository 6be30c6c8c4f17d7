// Hands a file to the browser's download manager.

// Some browsers read the blob only after the user has confirmed the download.
const BLOB_LIFETIME_MILLISECONDS = 60_000;

export function downloadFile(name, bytes) {
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), BLOB_LIFETIME_MILLISECONDS);
}

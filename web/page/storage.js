// One save, in IndexedDB.

async function transact(mode, ask) {
  const opening = indexedDB.open("tilewright");
  opening.onupgradeneeded = () => opening.result.createObjectStore("saves");
  const database = await new Promise((resolve, reject) => {
    opening.onsuccess = () => resolve(opening.result);
    opening.onerror = () => reject(opening.error);
  });
  const transaction = database.transaction("saves", mode);
  const request = ask(transaction.objectStore("saves"));
  database.close();
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  });
}

export const readSave = () => transact("readonly", (saves) => saves.get("demo"));
export const writeSave = (bytes) => transact("readwrite", (saves) => saves.put(bytes, "demo"));
export const deleteSave = () => transact("readwrite", (saves) => saves.delete("demo"));

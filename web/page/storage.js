// One save, in IndexedDB.

async function transact(mode, ask) {
  const opening = indexedDB.open("tilewright");
  opening.onupgradeneeded = () => opening.result.createObjectStore("saves");
  const database = await new Promise((resolve, reject) => {
    opening.onsuccess = () => resolve(opening.result);
    opening.onerror = () => reject(opening.error);
  });
  const transaction = database.transaction("saves", mode);
  database.close();
  return new Promise((resolve, reject) => {
    const request = ask(transaction.objectStore("saves"), reject);
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  });
}

export const readSave = () => transact("readonly", (saves) => saves.get("demo"));
export const deleteSave = () => transact("readwrite", (saves) => saves.delete("demo"));

// Replaces the save with `update(save)`. It is one transaction, so no other tab can write in between.
export const updateSave = (update) =>
  transact("readwrite", (saves, reject) => {
    const request = saves.get("demo");
    request.onsuccess = () => {
      try {
        saves.put(update(request.result), "demo");
      } catch (error) {
        reject(error);
      }
    };
    return request;
  });

// Keeps the demo's painting in storage, and tells the player whether it is there.

import { say } from "./status.js";
import { deleteSave, readSave, updateSave } from "./storage.js";

// A browser's error for full storage may have no message.
const explain = (error) =>
  error?.name === "QuotaExceededError" ? "The browser's storage is full." : error?.message || "The storage failed.";

export class Saving {
  // If so, saving would replace what could not be read.
  isUnreadable = false;
  #game;
  // The save as this tab last read or wrote it.
  #known;
  // Why the last save failed, or the save could not be read.
  #failure = "";
  // Saves go one after another, so that each knows which painting the one before it stored.
  #queue = Promise.resolve();
  #confirmLeaving = (event) => {
    if (this.#game.unsaved() > 0) event.preventDefault();
  };

  // Restores the save, if there is one.
  static async open(game) {
    const saving = new Saving();
    saving.#game = game;
    addEventListener("beforeunload", saving.#confirmLeaving);
    try {
      saving.#known = await readSave();
      if (saving.#known) game.restore(saving.#known);
    } catch (error) {
      saving.isUnreadable = true;
      say((saving.#failure = explain(error)));
    }
    return saving;
  }

  showState(otherwise = "") {
    const isUnsaved = this.#game.unsaved() > 0 || this.#failure;
    say(isUnsaved ? `Not saved. ${this.#failure}`.trim() : otherwise);
  }

  save() {
    return (this.#queue = this.#queue.then(() => this.#write()));
  }

  async #write() {
    const game = this.#game;
    let bytes, count;
    try {
      await updateSave((stored) => {
        if (stored && (!this.#known || indexedDB.cmp(stored, this.#known) !== 0)) game.merge(stored);
        count = game.unsaved();
        return (bytes = game.save());
      });
      game.mark_saved(count);
      [this.#known, this.#failure] = [bytes, ""];
    } catch (error) {
      this.#failure = explain(error);
    }
    this.showState("Saved.");
  }

  async reset() {
    try {
      await this.#queue;
      await deleteSave();
      removeEventListener("beforeunload", this.#confirmLeaving);
      location.reload();
    } catch (error) {
      say(explain(error));
    }
  }
}

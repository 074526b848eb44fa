//! Records in SQLite. A [`Database`] is one transaction, which rolls back unless it is committed.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;
use std::time::Duration;

use rusqlite::{Connection, ErrorCode, OpenFlags, OptionalExtension, Row, ffi, params};

use super::contents::Contents;
use super::error::{Fault, Result};
use super::record::{FORMAT_VERSION, Key, Kind, Record, Store, StoreMut, Visit, check_version};
use super::{WorldErrorKind, journals};

const APPLICATION_ID: i32 = i32::from_be_bytes(*b"TlWr");
/// Part of the format, to the letter: a file with any other schema is refused.
const SCHEMA: &str = "CREATE TABLE records (kind INTEGER NOT NULL, name TEXT NOT NULL, x INTEGER NOT NULL, \
                      y INTEGER NOT NULL, checksum INTEGER NOT NULL, bytes BLOB NOT NULL, \
                      UNIQUE (kind, name, y, x))";
/// How long to wait for another handle's save or load.
const PATIENCE: Duration = Duration::from_secs(10);

pub(super) struct Database(Connection);

impl Database {
    /// Sets up an empty file that nothing else knows of, and which therefore needs no journal.
    pub fn create(path: &Path) -> Result<Self> {
        let connection = connect(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        connection.execute_batch("PRAGMA journal_mode = OFF; PRAGMA fullfsync = ON; BEGIN")?;
        connection.pragma_update(None, "application_id", APPLICATION_ID)?;
        connection.pragma_update(None, "user_version", FORMAT_VERSION)?;
        connection.execute_batch(SCHEMA)?;
        Ok(Self(connection))
    }

    /// Cannot change the file, other than to undo a save that was cut short.
    pub fn read(path: &Path) -> Result<Self> {
        // Checked before opening, which would wait for ever on a pipe.
        if !fs::metadata(path)?.is_file() {
            return Err(Fault::invalid("this is not a regular file"));
        }
        // A file that is not in WAL mode has no log, so this is that of a file which it has replaced.
        if journals::has_log(path)
            && let header = Header::read(path)?
            && !header.is_in_wal_mode()
        {
            header.check_identity()?;
            journals::remove_log(path)?;
        }
        let mut connection = connect(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
        let first_read = connection.query_row("PRAGMA application_id", [], |_| Ok(()));
        let code = first_read.as_ref().err().and_then(|error| error.sqlite_error());
        if code.is_some_and(|code| code.extended_code.get() == ffi::SQLITE_READONLY_ROLLBACK) {
            Header::read(path)?.check_identity()?;
            connection = connect(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        } else {
            first_read?;
        }
        Self::begin(connection, path, "BEGIN")
    }

    /// Keeps readers and writers out. With a lesser lock, SQLite would wait for the readers again at every
    /// record that overflows its cache.
    pub fn write(path: &Path) -> Result<Self> {
        Self::lock(path, "BEGIN EXCLUSIVE")
    }

    /// Keeps writers out of a file that is about to be replaced, and which no longer needs any file beside it.
    pub fn hold(path: &Path) -> Result<Self> {
        let database = Self::lock(path, "BEGIN IMMEDIATE")?;
        if database.is_in_wal_mode()? {
            return Err(Fault::new(WorldErrorKind::Conflict, "another program has the file open"));
        }
        Ok(database)
    }

    fn lock(path: &Path, begin: &str) -> Result<Self> {
        // SQLite may tidy a database that it can write to, so first make sure that this one is ours.
        let is_in_wal_mode = Self::read(path)?.is_in_wal_mode()?;
        let connection = connect(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        // Removing the journal is what commits, and only EXTRA waits for that to reach the disk.
        connection.execute_batch("PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON")?;
        // This moves another program's log into the file, unless that program still has it open.
        if is_in_wal_mode
            && let Err(error) = connection.pragma_update(None, "journal_mode", "DELETE")
            && error.sqlite_error_code() != Some(ErrorCode::DatabaseBusy)
        {
            return Err(error.into());
        }
        Self::begin(connection, path, begin)
    }

    fn begin(connection: Connection, path: &Path, begin: &str) -> Result<Self> {
        connection.execute_batch(begin)?;
        let number = |pragma| connection.pragma_query_value(None, pragma, |row| row.get::<_, i64>(0));
        check_identity(number("application_id")?, number("user_version")?)?;
        if fs::metadata(path)?.len() < (number("page_count")? * number("page_size")?) as u64 {
            return Err(Fault::damaged("it is cut short"));
        }
        // A view or a trigger would run the file's own SQL.
        let schema = "SELECT count(*) = 1 AND min(sql) = ?1 FROM sqlite_schema WHERE sql IS NOT NULL";
        if !connection.query_row(schema, [SCHEMA], |row| row.get(0))? {
            return Err(Fault::damaged("its tables are not those of a world"));
        }
        Ok(Self(connection))
    }

    fn is_in_wal_mode(&self) -> Result<bool> {
        Ok(self.0.pragma_query_value(None, "journal_mode", |row| row.get::<_, String>(0))? == "wal")
    }

    pub fn commit(self) -> Result<()> {
        // An older release must refuse the records of today's format as newer, and not as damage.
        if self.0.total_changes() > 0 {
            self.0.pragma_update(None, "user_version", FORMAT_VERSION)?;
        }
        Ok(self.0.execute_batch("COMMIT")?)
    }

    /// Checks the whole file.
    pub fn check(&self) -> Result<Contents> {
        self.check_structure()?;
        Contents::check(self)
    }

    /// Refuses a file that is no longer as a handle that knows `contents` left it.
    pub fn check_current(&self, contents: &Contents) -> Result<()> {
        if self.get(Key::HEAD)?.checksum == contents.revision {
            return Ok(());
        }
        let cause = "something else has saved to this file since it was loaded";
        Err(Fault::new(WorldErrorKind::Conflict, cause))
    }

    /// Finds damage that no checksum covers, and that a save would spread: in the index and the free pages.
    fn check_structure(&self) -> Result<()> {
        let verdict: String = self.0.query_row("PRAGMA integrity_check(1)", [], |row| row.get(0))?;
        if verdict == "ok" { Ok(()) } else { Err(Fault::damaged("its pages do not fit together")) }
    }

    /// A record and its row.
    fn find(&self, key: Key) -> Result<Option<(i64, Record)>> {
        let sql =
            "SELECT rowid, bytes, checksum FROM records WHERE kind = ?1 AND name = ?2 AND x = ?3 AND y = ?4";
        let read = |row: &Row| {
            Ok((row.get(0)?, Record { bytes: row.get(1)?, checksum: row.get::<_, i64>(2)? as u64 }))
        };
        let found = self
            .0
            .prepare_cached(sql)?
            .query_row((key.kind as i64, key.name, key.x, key.y), read)
            .optional()?;
        found.iter().try_for_each(|(_, record)| key.verify(&record.bytes, record.checksum))?;
        Ok(found)
    }
}

impl Store for Database {
    fn get(&self, key: Key) -> Result<Record> {
        self.find(key)?.map(|(_, record)| record).ok_or_else(|| key.damaged("is missing"))
    }

    fn for_each(&self, visit: Visit) -> Result<()> {
        let mut statement = self.0.prepare("SELECT kind, name, x, y, checksum, bytes FROM records")?;
        let mut rows = statement.query([])?;
        while let Some(row) = rows.next()? {
            let name = row.get_ref(1)?.as_str().map_err(Fault::damaged)?;
            let key = Key { kind: Kind::from_number(row.get(0)?)?, name, x: row.get(2)?, y: row.get(3)? };
            let checksum = row.get::<_, i64>(4)? as u64;
            let bytes = row.get_ref(5)?.as_blob().map_err(Fault::damaged)?;
            key.verify(bytes, checksum)?;
            visit(key, bytes, checksum)?;
        }
        Ok(())
    }
}

impl StoreMut for Database {
    fn insert(&mut self, key: Key, bytes: &[u8]) -> Result<u64> {
        let checksum = key.checksum(bytes);
        let values = params![key.kind as i64, key.name, key.x, key.y, checksum as i64, bytes];
        self.0.prepare_cached("INSERT INTO records VALUES (?1, ?2, ?3, ?4, ?5, ?6)")?.execute(values)?;
        Ok(checksum)
    }

    fn set(&mut self, key: Key, bytes: Option<&[u8]>) -> Result<u64> {
        let Some((row, old)) = self.find(key)? else {
            return bytes.map_or(Ok(0), |bytes| self.insert(key, bytes));
        };
        let checksum = bytes.map_or(0, |bytes| key.checksum(bytes));
        match bytes {
            Some(bytes) if bytes == old.bytes => 0,
            Some(bytes) => {
                let sql = "UPDATE records SET checksum = ?2, bytes = ?3 WHERE rowid = ?1";
                self.0.prepare_cached(sql)?.execute((row, checksum as i64, bytes))?
            }
            None => self.0.prepare_cached("DELETE FROM records WHERE rowid = ?1")?.execute([row])?,
        };
        Ok(checksum.wrapping_sub(old.checksum))
    }
}

fn connect(path: &Path, access: OpenFlags) -> Result<Connection> {
    let connection = Connection::open_with_flags(path, access | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
    connection.busy_timeout(PATIENCE)?;
    connection.execute_batch("PRAGMA trusted_schema = OFF; PRAGMA cell_size_check = ON")?;
    Ok(connection)
}

/// The start of a file as it is on the disk, which SQLite will not show while a journal or a log lies beside it.
struct Header([[u8; 4]; 18]);

impl Header {
    /// Only for when there is no other way: on Unix, closing a file drops all of this process's locks on it.
    fn read(path: &Path) -> Result<Self> {
        let mut words = [[0; 4]; 18];
        File::open(path)?.read_exact(words.as_flattened_mut()).map_err(|_| foreign())?;
        Ok(Self(words))
    }

    fn check_identity(&self) -> Result<()> {
        check_identity(i32::from_be_bytes(self.0[17]).into(), i32::from_be_bytes(self.0[15]).into())
    }

    fn is_in_wal_mode(&self) -> bool {
        self.0.as_flattened()[19] != 1
    }
}

fn check_identity(application: i64, version: i64) -> Result<()> {
    if application != i64::from(APPLICATION_ID) || version < 1 {
        return Err(foreign());
    }
    check_version(version)
}

fn foreign() -> Fault {
    Fault::new(WorldErrorKind::Damaged, "this is not a world file, or its start is damaged")
}

impl From<rusqlite::Error> for Fault {
    fn from(error: rusqlite::Error) -> Self {
        let io = |cause: &str| Self::new(WorldErrorKind::Io, cause);
        let conflict = |cause: &str| Self::new(WorldErrorKind::Conflict, cause);
        let Some(failure) = error.sqlite_error() else { return Self::damaged("a record cannot be read") };
        match (failure.code, failure.extended_code.get()) {
            (ErrorCode::NotADatabase, _) => foreign(),
            (ErrorCode::DatabaseCorrupt | ErrorCode::Unknown | ErrorCode::ConstraintViolation, _) => {
                Self::damaged("it is cut short, or parts of it are overwritten")
            }
            (ErrorCode::DatabaseBusy, _) => conflict("something else keeps the file locked"),
            (_, ffi::SQLITE_READONLY_DBMOVED) => conflict("something else has replaced the file"),
            (ErrorCode::DiskFull, _) => io("the world cannot be saved: the disk is full"),
            (_, ffi::SQLITE_IOERR_WRITE) => {
                io("the world cannot be saved: the disk is full, or a write failed")
            }
            (ErrorCode::ReadOnly, _) => io("the file or its folder is read-only"),
            (ErrorCode::TooBig, _) => Self::invalid("an image or an entry of data is larger than 1 GB"),
            _ => io(&error.to_string()),
        }
    }
}

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { renderUnicodeCompact } from 'uqr';
import { SetupError } from '../errors.ts';
import { Access } from '../store/access.ts';
import { Database } from '../store/database.ts';

/** Prints a fresh pairing link, and the same as a QR code. */
export function printPairingLink(access: Access, user: string, address = access.address): void {
  const link = `${address}#pair=${access.newCode(user)}`;
  console.log(`\n${renderUnicodeCompact(link, { border: 2 })}\n`);
  console.log(`Open this link to pair. It works once, for 10 minutes:\n${link}\n`);
}

function withAccess(data: string, work: (access: Access) => void): void {
  if (!existsSync(join(data, 'gateway.db'))) {
    throw new SetupError(
      `No gateway has run in ${data}. Start one, or name its folder with --data.`,
    );
  }
  const db = new Database(data);
  try {
    work(new Access(db));
  } finally {
    db.close();
  }
}

export function pair({ data, user, url }: { data: string; user: string; url?: string }): void {
  withAccess(data, (access) => printPairingLink(access, user, url));
}

export function devices({ data, revoke }: { data: string; revoke?: string }): void {
  withAccess(data, (access) => {
    if (revoke !== undefined) {
      if (!access.revoke(revoke.trim().toLowerCase()))
        throw new SetupError(`No device has the id ${revoke}.`);
      return console.log(`Revoked ${revoke}.`);
    }
    const lines = access
      .devices()
      .map(
        ({ id, user, createdAt }) => `${id}  paired ${new Date(createdAt).toISOString()}  ${user}`,
      );
    console.log(lines.join('\n') || 'No device is paired.');
  });
}

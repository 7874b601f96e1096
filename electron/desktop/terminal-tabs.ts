/** Drives a Mac's terminal by AppleScript: brings a session's tab forward, or opens a window. */
import { execFile } from 'node:child_process'
import path from 'node:path'
import { promisify } from 'node:util'
import { minute } from '../../shared/duration.ts'
import { shellCommand } from '../../shared/shell-quote.ts'

export const bundleIds = {
  terminal: 'com.apple.Terminal',
  iterm2: 'com.googlecode.iterm2',
  ghostty: 'com.mitchellh.ghostty',
}

/** AppleScript that selects the tab whose terminal device is `wanted`. In a Ghostty with no `tty`, it fails. */
const tabSearches = {
  [bundleIds.terminal]: `repeat with w in windows
      repeat with t in tabs of w
        if tty of t is wanted then
          set selected of t to true
          set index of w to 1
          activate
          return true
        end if
      end repeat
    end repeat`,
  [bundleIds.iterm2]: `repeat with w in windows
      repeat with t in tabs of w
        repeat with s in sessions of t
          if tty of s is wanted then
            select w
            select t
            select s
            activate
            return true
          end if
        end repeat
      end repeat
    end repeat`,
  [bundleIds.ghostty]: `repeat with t in terminals
      if tty of t is wanted then
        focus t
        activate
        return true
      end if
    end repeat`,
}

/** It waits for the user's answer to the Automation prompt, and fails if that is no. */
function isTrue(script: string, wanted: string, env: NodeJS.ProcessEnv): Promise<boolean> {
  const args = ['-e', `on run {wanted}\n${script}\nend run`, wanted]
  return promisify(execFile)('osascript', args, { env, timeout: minute }).then(
    ({ stdout }) => stdout.trim() === 'true',
    () => false,
  )
}

/**
 * Ghostty asks each time before it runs a file that it is told to open, but AppleScript needs one permission for good.
 * False before Ghostty 1.3, or without that permission. The script is typed, so that the shell's profile is read first.
 */
export function openInGhostty(script: string, env: NodeJS.ProcessEnv): Promise<boolean> {
  const opening = `tell application id "${bundleIds.ghostty}"
      set setup to new surface configuration
      set initial input of setup to wanted
      new window with configuration setup
      activate
    end tell
    return true`
  return isTrue(opening, `${shellCommand([script])}; exit\n`, env)
}

/** The `preferred` app is searched first, as each app has an Automation prompt of its own. */
export async function selectTab(tty: string, preferred: string | null, env: NodeJS.ProcessEnv): Promise<boolean> {
  const searches = Object.entries(tabSearches).sort(([a], [b]) => Number(b === preferred) - Number(a === preferred))
  for (const [bundleId, search] of searches) {
    // Asked apart, since compiling a script that names an app can start it.
    if (!(await isTrue('application id wanted is running', bundleId, env))) continue
    if (await isTrue(`tell application id "${bundleId}"\n${search}\nend tell`, path.resolve('/dev', tty), env))
      return true
  }
  return false
}

import { expect, test } from 'vitest'
import { relocated, spellingsOf } from '../../../electron/gate/verify/relocate.ts'

const roots = spellingsOf(['/home/dev/shop', '/home/dev/shop/.trees/tax', '/srv/my shop'], '/home/dev')

test.each([
  ['cd /home/dev/shop && npm test', '/tmp/c', 'cd /tmp/c && npm test'],
  ['cd ~/shop/web; sh $HOME/shop/a.sh', '/tmp/c', 'cd /tmp/c/web; sh /tmp/c/a.sh'],
  ['npm --prefix=/home/dev/shop/.trees/tax test', '/tmp/c', 'npm --prefix=/tmp/c test'],
  ['ls /home/dev/shop-old /mnt/home/dev/shop', '/tmp/c', 'ls /home/dev/shop-old /mnt/home/dev/shop'],
  ['cd /srv/my\\ shop/web', '/tmp/my shop', `cd '/tmp/my shop'/web`],
  ['cd "/srv/my shop/web"', '/tmp/my shop', `cd ""'/tmp/my shop'"/web"`],
])('%s leads into %s', (command, copy, wanted) => expect(relocated(command, roots, copy)).toBe(wanted))

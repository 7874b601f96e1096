import { contextBridge, ipcRenderer } from 'electron'
import type { Bridge, Pushes, Reply, Request, RequestName } from '../../shared/ipc.ts'
import { type Answer, pushChannel, requestChannel } from './channels.ts'

// A push can arrive before the page listens, so the latest of each kind is kept for late listeners.
const latest: Partial<Pushes> = {}
const arrivals = new EventTarget()

ipcRenderer.on(pushChannel, <Name extends keyof Pushes>(_event: unknown, name: Name, value: Pushes[Name]) => {
  latest[name] = value
  arrivals.dispatchEvent(new Event(name))
})

const bridge: Bridge = {
  async request<Name extends RequestName>(name: Name, request: Request<Name>) {
    const answer = (await ipcRenderer.invoke(requestChannel, name, request)) as Answer<Reply<Name>>
    if ('error' in answer) throw new Error(answer.error)
    return answer.value
  },
  requestJson: async (name, request) => JSON.stringify(await bridge.request(name, request)),
  on(name, listener) {
    const deliver = (): void => {
      const value = latest[name]
      if (value !== undefined) listener(value as Pushes[typeof name])
    }
    arrivals.addEventListener(name, deliver)
    deliver()
    return () => arrivals.removeEventListener(name, deliver)
  },
}

contextBridge.exposeInMainWorld('vantage', bridge)

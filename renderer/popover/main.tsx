import { mount } from '../mount.tsx'
import { Popover } from './Popover.tsx'

mount(<Popover />)

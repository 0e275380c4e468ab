// Where the bridge is. `g2hud pack` replaces this file, since an installed app is not served by the bridge.

export const BRIDGE_ORIGIN = location.origin;

/** How the stop gate's message opens. Some agents record it as if the user had typed it. */
export const blockOpening = 'Vantage: this "done" is '

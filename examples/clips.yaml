# Gives each recording one label, from its sound and picture.
extends: events
candidates: {windows: null, whole: true}

package selector

var Interchangeable = interchangeable

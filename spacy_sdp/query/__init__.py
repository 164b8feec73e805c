"""Walking, matching and exports, over any edges."""

"""`pellucid photos`: it finds the linked photos in archives and folders, and keeps them with their credits."""

//! Places to start a scene from. Their climates are typical, rounded values, and no station's record.

pub struct Site {
    pub name: &'static str,
    pub latitude_deg: f64,
    pub longitude_deg: f64,
    /// The mean day of January and of July: its low and high in °C, sunlight in MJ/m² and rain in mm.
    pub normals: [[f64; 4]; 2],
}

const fn site(name: &'static str, [latitude_deg, longitude_deg]: [f64; 2], normals: [[f64; 4]; 2]) -> Site {
    Site { name, latitude_deg, longitude_deg, normals }
}

pub const SITES: [Site; 10] = [
    site("Ames, Iowa", [42.0, -93.6], [[-11.0, -1.0, 7.0, 0.7], [17.0, 29.0, 22.0, 3.8]]),
    site("Davis, California", [38.5, -121.7], [[3.0, 13.0, 7.0, 3.0], [14.0, 34.0, 29.0, 0.0]]),
    site("Gainesville, Florida", [29.6, -82.4], [[6.0, 19.0, 11.0, 2.6], [22.0, 33.0, 20.0, 5.3]]),
    site("Wageningen, Netherlands", [52.0, 5.7], [[0.0, 6.0, 2.5, 2.3], [13.0, 23.0, 18.0, 2.5]]),
    site("Montpellier, France", [43.6, 3.9], [[3.0, 12.0, 6.0, 2.0], [19.0, 29.0, 25.0, 0.7]]),
    site("Beijing, China", [39.9, 116.4], [[-8.0, 2.0, 8.0, 0.1], [22.0, 31.0, 18.0, 5.0]]),
    site("Los Baños, Philippines", [14.2, 121.2], [[22.0, 29.0, 13.0, 1.8], [24.0, 32.0, 17.0, 9.0]]),
    site("Londrina, Brazil", [-23.3, -51.2], [[20.0, 30.0, 21.0, 7.0], [12.0, 23.0, 13.0, 2.2]]),
    site("Pergamino, Argentina", [-33.9, -60.6], [[17.0, 30.0, 25.0, 3.6], [4.0, 16.0, 9.0, 1.1]]),
    site("Wagga Wagga, Australia", [-35.1, 147.4], [[17.0, 32.0, 27.0, 1.3], [3.0, 13.0, 8.0, 1.7]]),
];
